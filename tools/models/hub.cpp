#include "tools/models/hub.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/http.h"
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

}  // namespace

HubModel::HubModel(std::string name, Path folder, embeddings::GoOn progress)
    : name_(std::move(name)), folder_(std::move(folder)), progress_(std::move(progress)) {
  if (contains({"1", "on", "yes", "true"}, ascii_lower(environment("HF_HUB_OFFLINE").value_or("")))) {
    fail("HF_HUB_OFFLINE is set, so {} is not fetched; `cm models pull FOLDER` takes a copy on this machine", name_);
  }
  const auto ask = [&](const std::string& question) {
    download("api/models/" + name_ + question, folder_ / "listing");
    return Json::parse(read_file(folder_ / "listing"), endpoint() + "'s answer about " + name_);
  };
  revision_ = ask("/revision/main")["sha"].text("main");
  for (const auto& item : ask("/tree/" + revision_ + "?recursive=true").items()) {
    if (item["type"].text() == "file") checksums_[item["path"].text()] = item["lfs"]["oid"].text(item["oid"].text());
  }
}

void HubModel::download(const std::string& path, const Path& target) const {
  const auto show = [&](std::int64_t received, std::int64_t total) {
    if (total >> 20 == 0) return;
    progress_(
        fmt::format("Fetching {}: {}% of {} MB", target.filename().string(), received * 10 / total * 10, total >> 20));
  };
  http_download({endpoint() + "/" + path, target, find_secret("", "", "HF_TOKEN"), patience(), show});
}

Path HubModel::fetch(const std::string& file) const {
  Path target = folder_ / file;
  download(fmt::format("{}/resolve/{}/{}", name_, revision_, file), target);
  const std::string& listed = checksums_.at(file);
  const std::string found = listed.size() == sha256_digits ? sha256_of_file(target) : git_id_of_file(target);
  if (found != listed)
    fail("{} of {} arrived damaged: its checksum is {}, not {}; try again", file, name_, found, listed);
  return target;
}

}  // namespace cm::models
