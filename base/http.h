// HTTP over libcurl, which is loaded on first use: linking it would cost every command 7 ms at start.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"

namespace cm {

struct HttpResponse {
  int status = 0;
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string body;
  std::string error;  // why no whole response arrived; empty if one did
  bool timed_out = false;
  bool unreachable = false;  // no connection was made, so nothing was sent

  // Whether the status, or the server in so many words, says that the same request may succeed later.
  bool is_worth_repeating() const;
  // How long the server asks to be left alone; 0 if it does not say.
  Time retry_after() const;
  // Empty if there is none.
  std::string header(const std::string& name) const;
};

// Headers are "Name: value". Follows no redirect, which could carry a key to another host. Throws only if libcurl
// cannot be loaded.
HttpResponse http_post(const std::string& url, const Strings& headers, const std::string& body, Time timeout);

// `total` is 0 while it is unknown.
using DownloadProgress = std::function<void(std::int64_t received, std::int64_t total)>;

struct Download {
  std::string url;
  Path file;
  std::string token;           // sent as a bearer token, and only to the first host
  Time patience = one_minute;  // with a server that sends nothing
  DownloadProgress progress;
};

// Follows redirects, repeats after a passing failure and resumes where a connection dropped. The file appears only once
// it is whole; otherwise the response has an `error`. Throws if the file cannot be written.
HttpResponse http_download(const Download& download);

}  // namespace cm
