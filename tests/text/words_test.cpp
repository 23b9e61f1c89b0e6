#include <gtest/gtest.h>

#include "tests/support/table.h"
#include "text/article.h"
#include "text/cues.h"
#include "text/search_terms.h"
#include "text/terms.h"

namespace cm::text {
namespace {

TEST(Words, KeepNumbersContractionsAndNamesWhole) {
  const auto words = [](const char* text) {
    Strings shown;
    for (const auto& word : words_of(text))
      shown.push_back(parts_of(word).empty() ? word.text : join(parts_of(word), "+"));
    return with_bars(shown);
  };
  expect_table(words, {
                          {"Don’t use C++ 3.11, 1,000 times", "don't|use|c++|3.11|1000|times"},
                          {"parseHTTPHeader 30ms", "parse+http+header|30+ms"},
                          {"iPhone URLs IPv6 k8s", "iphone|urls|ipv+6|k8s"},
                          {"⚠️Never", "never"},
                          {"pnpmを使う", "pnpm|を|使|う"},
                      });
}

// Stores hold these terms: a change to a row needs a new search_terms_version.
TEST(Words, SearchTermsStayAsStored) {
  SearchAnalyser analyser;
  expect_table([&](const char* text) { return with_bars(analyser.terms(text)); },
               {
                   {"the Café bought tries", "cafe|buy|tri"},
                   {"fetchInvoiceTotal", "fetchinvoicetot|fetch|invoic|total"},
                   {"fetch_invoice 3.11", "fetch|invoic|3|11"},
                   {"HTTPHeader URLs getX", "httpheader|http|header|url|getx"},
                   {"認証処理", "認証|証処|処理|理"},
                   {"ОШИБКА", "ошибка"},
                   {"İstanbul ISPARTA ılık", "istanbul|isparta|ilik"},
                   {"C++17, C# or C; g++ issue#4", "c++|17|c#|c|g++|issu|4"},
                   {"⚠️Warning 3fa94ced", "warn|3fa94ced"},
                   {"ระบบช้ามากAPI", "ระบบ|ช้า|มาก|api"},
               });
}

TEST(Words, TheGateAndSearchStemAlike) {
  SearchAnalyser analyser;
  for (const char* word : {"migrations", "caching", "deployed", "queries"}) {
    EXPECT_NE(stem(word), word);
    EXPECT_EQ(stem(word), analyser.term_of(word));
  }
}

TEST(Language, ByScript) {
  expect_table(locale_by_script, {
                                     {"", "en"},
                                     {"Use pnpm。", "en"},
                                     {"Never translate 設定 in the menu", "en"},
                                     {"useEffectWithCleanupを使う", "ja"},
                                     {"数据库缓存很慢", "zh"},
                                     {"「캐시」가 느려요", "ko"},
                                     {"почему тут error?", "ru"},
                                 });
}

TEST(Slugs, AreFoldedWordsOfAnyScript) {
  expect_table(slug_of, {{" Don’t Panic: C++ 20! ", "dont-panic-c-20"}, {"認証 Café", "認証-café"}, {"?!", ""}});
}

TEST(Patterns, SignsAndPlainLists) {
  EXPECT_EQ(count_signs("timely", "Announcing it THIS WEEK."), 2);
  EXPECT_TRUE(has_sign("stock_heading", "Overview"));
  EXPECT_FALSE(has_sign("stock_heading", "Connection pools"));
  const Patterns nothing("data/model/nothing.txt", Patterns::Reach::whole_text);
  EXPECT_TRUE(nothing.match("OK, thanks!"));
  EXPECT_FALSE(nothing.match("OK, use tabs"));
}

}  // namespace
}  // namespace cm::text
