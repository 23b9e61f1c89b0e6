#include <gtest/gtest.h>

#include <map>
#include <random>

#include "base/files.h"
#include "base/strings.h"
#include "tests/support/table.h"
#include "text/redact.h"

namespace cm::text {
namespace {

std::map<std::string, std::string> secrets_table(const std::string& name) {
  const std::string file = read_file(Path(CM_SOURCE_FOLDER) / "tests/text/secrets.txt");
  std::map<std::string, std::string> rows;
  bool is_inside = false;
  for (const auto line : split_lines(file)) {
    if (line.starts_with('[')) is_inside = line == "[" + name + "]";
    if (const size_t middle = line.find(" || "); is_inside && middle != std::string_view::npos)
      rows.emplace(line.substr(0, middle), replace_all(line.substr(middle + 4), "\\n", "\n"));
  }
  EXPECT_FALSE(rows.empty()) << name;
  return rows;
}

struct SecretSample {
  std::string text;
  std::string core;  // its longest random run
};

std::vector<SecretSample> secret_samples(const std::string& table) {
  const auto alphabets = secrets_table("alphabets");
  const auto sentences = secrets_table("sentences");
  std::mt19937 chance(7);
  std::vector<SecretSample> samples;
  for (const auto& [kind, form] : secrets_table(table)) {
    for (size_t count = 0; count < 10; ++count) {
      SecretSample sample{form};
      for (size_t open = 0; (open = sample.text.find('{', open)) != std::string::npos;) {
        const size_t length = sample.text.find('}', open) + 1 - open;
        const std::string& alphabet = alphabets.at(sample.text.substr(open + 1, 1));
        std::string run(std::stoul(sample.text.substr(open + 2)), ' ');
        for (char& character : run) character = alphabet[chance() % alphabet.size()];
        sample.text.replace(open, length, run);
        if (run.size() > sample.core.size()) sample.core = run;
      }
      if (table == "tokens")
        sample.text = replace_all(sentences.at(std::to_string(count % sentences.size() + 1)), "{}", sample.text);
      samples.push_back(sample);
    }
  }
  return samples;
}

TEST(Redact, SecretsGo) {
  for (const char* table : {"tokens", "placed"}) {
    for (const auto& [text, core] : secret_samples(table)) {
      const std::string left = redact(text);
      // Half of a secret is a leak too.
      EXPECT_FALSE(contains(left, core.substr(0, 8)) || contains(left, core.substr(core.size() - 8))) << left;
    }
  }
}

TEST(Redact, LookAlikesStay) {
  for (const auto& sample : secret_samples("look-alikes")) EXPECT_EQ(redact(sample.text), sample.text);
}

TEST(Redact, PrivateBlocksGo) {
  expect_table(redact, {
                           {"a<private>b</private>c", "ac"},
                           {"a<PRIVATE>b<private>c</private>d</private>e", "ae"},
                           {"a<private>never closed", "a"},
                           {"a</private>b", "ab"},
                       });
}

}  // namespace
}  // namespace cm::text
