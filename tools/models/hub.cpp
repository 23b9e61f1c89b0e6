#include "tools/models/hub.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/http.h"
#include "base/places.h"
#include "base/process.h"

namespace cm::models {
namespace {

constexpr size_t sha256_digits = 64;

std::string endpoint() {
  std::string url = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (url.ends_with('/')) url.pop_back();
  return url;
}

Time patience() {
  const auto seconds = parse_integer(environment("HF_HUB_DOWNLOAD_TIMEOUT").value_or("")).value_or(0);
  return std::clamp<Time>(seconds, 60, 3600) * one_second;
}

bool is_on(const char* variable) {
  return contains({"1", "on", "yes", "true"}, ascii_lower(environment(variable).value_or("")));
}

// HF_TOKEN, or else the one that `hf auth login` saved.
std::string token() {
  if (environment("HF_TOKEN") || is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return find_secret("", "", "HF_TOKEN");
  const Places places = Places::from_environment();
  const Path home = places.folder("HF_HOME", places.folder("XDG_CACHE_HOME", places.home / ".cache") / "huggingface");
  const Path file = places.folder("HF_TOKEN_PATH", home / "token");
  const std::string saved = is_file(file) ? read_file(file) : "";
  const std::string_view text = trim(without_bom(saved));
  return std::string(text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace

HubModel::HubModel(std::string name, Path folder, embeddings::GoOn progress)
    : name_(std::move(name)), folder_(std::move(folder)), progress_(std::move(progress)) {
  if (is_on("HF_HUB_OFFLINE")) {
    fail("HF_HUB_OFFLINE is set, so {} is not fetched; `cm models pull FOLDER` takes a copy on this machine", name_);
  }
  const std::string api = endpoint() + "/api/models/" + name_;
  const Path listing = folder_ / "listing";
  const auto answer = [&] { return Json::parse(read_file(listing), endpoint() + "'s answer about " + name_); };
  download(api + "/revision/main", listing);
  revision_ = answer()["sha"].text("main");
  std::set<std::string> seen;
  for (std::string page = api + "/tree/" + revision_ + "?recursive=true"; !page.empty() && seen.insert(page).second;) {
    page = download(page, listing);
    for (const auto& item : answer().items()) {
      if (item["type"].text() == "file") checksums_[item["path"].text()] = item["lfs"]["oid"].text(item["oid"].text());
    }
  }
}

std::string HubModel::download(const std::string& url, const Path& target) const {
  const auto show = [&](std::int64_t received, std::int64_t total) {
    if (total >> 20 == 0) return;
    progress_(
        fmt::format("Fetching {}: {}% of {} MB", target.filename().string(), received * 10 / total * 10, total >> 20));
  };
  // The next page may be on any host.
  const std::string key = url.starts_with(endpoint() + "/") ? token() : "";
  const HttpResponse response = http_download({url, target, key, patience(), show});
  if (response.status == 401 || response.status == 403) {
    fail(
        "{0} is gated, private or misspelt (HTTP {1}): ask for access at {2}/{0}, and {3} with `hf auth login` or "
        "HF_TOKEN",
        name_, response.status, endpoint(), key.empty() ? "give a token" : "check the token that you gave");
  }
  if (!response.error.empty()) fail("cannot download {}: {}", url, response.error);
  std::string next;
  RE2::PartialMatch(response.header("link"), R"(<([^>]+)>\s*;\s*rel="?next\b)", &next);
  return next;
}

Path HubModel::fetch(const std::string& file) const {
  Path target = folder_ / file;
  download(fmt::format("{}/{}/resolve/{}/{}", endpoint(), name_, revision_, file), target);
  const std::string& listed = checksums_.at(file);
  const std::string found = listed.size() == sha256_digits ? sha256_of_file(target) : git_id_of_file(target);
  if (found != listed)
    fail("{} of {} arrived damaged: its checksum is {}, not {}; try again", file, name_, found, listed);
  return target;
}

}  // namespace cm::models
