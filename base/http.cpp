#include "base/http.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/error.h"
#include "base/places.h"
#include "base/resources.h"

namespace cm {
namespace {

constexpr size_t max_body_bytes = size_t{32} << 20U;
constexpr long connect_timeout_seconds = 15;

void* open_library() {
  for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}) {
    if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
  }
  fail("cannot load libcurl, which cm needs to reach a server: install it (libcurl4 on Debian and Ubuntu)");
}

struct Curl {
  void* library = open_library();
  decltype(&curl_easy_init) init = find<decltype(init)>("curl_easy_init");
  CURLcode (*set)(CURL*, CURLoption, ...) = find<decltype(set)>("curl_easy_setopt");
  CURLcode (*get)(CURL*, CURLINFO, ...) = find<decltype(get)>("curl_easy_getinfo");
  decltype(&curl_easy_perform) perform = find<decltype(perform)>("curl_easy_perform");
  decltype(&curl_easy_cleanup) cleanup = find<decltype(cleanup)>("curl_easy_cleanup");
  decltype(&curl_easy_strerror) describe = find<decltype(describe)>("curl_easy_strerror");
  decltype(&curl_slist_append) append = find<decltype(append)>("curl_slist_append");
  decltype(&curl_slist_free_all) free_list = find<decltype(free_list)>("curl_slist_free_all");

  template <typename Function>
  Function find(const char* name) const {
    void* symbol = dlsym(library, name);
    if (symbol == nullptr) fail("the installed libcurl has no {}", name);
    return reinterpret_cast<Function>(symbol);
  }
};

const Curl& curl() {
  static const Curl loaded;
  return loaded;
}

// One request.
class Transfer {
 public:
  explicit Transfer(const std::string& url) : handle_(curl().init(), curl().cleanup) {
    if (!url.starts_with("http://") && !url.starts_with("https://")) fail("\"{}\" is not an http(s) address", url);
    if (!handle_) fail("libcurl could not start");
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, connect_timeout_seconds);
    set(CURLOPT_USERAGENT, fmt::format("cm/{}", version()).c_str());
    set(CURLOPT_ERRORBUFFER, detail_.data());
    // What is meant for a model on this machine does not pass through a proxy.
    const std::string exempt = environment("no_proxy").value_or(environment("NO_PROXY").value_or(""));
    if (exempt != "*") set(CURLOPT_NOPROXY, ("localhost,127.0.0.1,::1," + exempt).c_str());
    // The curl program and Python's clients read these; the library does not. The last that is set wins.
    for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
      if (const auto bundle = environment(variable)) set(CURLOPT_CAINFO, bundle->c_str());
    }
    if (const auto folder = environment("SSL_CERT_DIR")) set(CURLOPT_CAPATH, folder->c_str());
    const auto proxy = environment("http_proxy") ? std::nullopt : environment("HTTP_PROXY");
    if (proxy && url.starts_with("http://")) set(CURLOPT_PROXY, proxy->c_str());
  }

  template <typename Value>
  void set(CURLoption option, Value value) {
    curl().set(handle_.get(), option, value);
  }
  CURLcode perform() { return curl().perform(handle_.get()); }
  std::string describe(CURLcode code) const { return detail_[0] != '\0' ? detail_.data() : curl().describe(code); }
  int status() const {
    long code = 0;
    curl().get(handle_.get(), CURLINFO_RESPONSE_CODE, &code);
    return static_cast<int>(code);
  }

 private:
  std::array<char, CURL_ERROR_SIZE> detail_{};
  std::unique_ptr<CURL, decltype(Curl::cleanup)> handle_;
};

size_t take_body(char* bytes, size_t /*one*/, size_t count, void* response) {
  std::string& body = static_cast<HttpResponse*>(response)->body;
  if (body.size() + count > max_body_bytes) return 0;
  body.append(bytes, count);
  return count;
}

size_t take_header(char* bytes, size_t /*one*/, size_t count, void* response) {
  const std::string_view line(bytes, count);
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    static_cast<HttpResponse*>(response)->headers[ascii_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return count;
}

int report_progress(void* progress, curl_off_t total, curl_off_t received, curl_off_t /*to_send*/,
                    curl_off_t /*sent*/) {
  (*static_cast<const DownloadProgress*>(progress))(received, total);
  return 0;
}

}  // namespace

HttpResponse http_post(const std::string& url, const Strings& headers, const std::string& body, Time timeout) {
  HttpResponse response;
  // The empty header stops libcurl from waiting for "100 Continue".
  const std::unique_ptr<curl_slist, decltype(Curl::free_list)> list(curl().append(nullptr, "Expect:"),
                                                                    curl().free_list);
  for (const auto& header : headers) curl().append(list.get(), header.c_str());
  Transfer transfer(url);
  transfer.set(CURLOPT_HTTPHEADER, list.get());
  transfer.set(CURLOPT_POSTFIELDS, body.data());
  transfer.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  transfer.set(CURLOPT_TIMEOUT_MS, static_cast<long>(timeout));
  transfer.set(CURLOPT_WRITEFUNCTION, take_body);
  transfer.set(CURLOPT_WRITEDATA, &response);
  transfer.set(CURLOPT_HEADERFUNCTION, take_header);
  transfer.set(CURLOPT_HEADERDATA, &response);
  const CURLcode code = transfer.perform();
  response.status = transfer.status();
  response.timed_out = code == CURLE_OPERATION_TIMEDOUT;
  response.unreachable = code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST;
  if (code != CURLE_OK) response.error = transfer.describe(code);
  return response;
}

void http_download(const Download& download) {
  const auto& [url, file, token, patience, progress] = download;
  Transfer transfer(url);
  if (!token.empty()) {
    transfer.set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    transfer.set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  fs::create_directories(fs::absolute(file).parent_path());
  const Path partial = fmt::format("{}.{}.part", file.string(), getpid());
  std::FILE* output = std::fopen(partial.c_str(), "wb");
  if (output == nullptr) fail("cannot write {}: {}", partial.string(), errno_text(errno));
  transfer.set(CURLOPT_WRITEDATA, output);
  transfer.set(CURLOPT_FOLLOWLOCATION, 1L);
  transfer.set(CURLOPT_MAXREDIRS, 10L);
  transfer.set(CURLOPT_FAILONERROR, 1L);
  transfer.set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  transfer.set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(patience / one_second));
  if (progress) {
    transfer.set(CURLOPT_NOPROGRESS, 0L);
    transfer.set(CURLOPT_XFERINFOFUNCTION, report_progress);
    transfer.set(CURLOPT_XFERINFODATA, &progress);
  }
  const CURLcode code = transfer.perform();
  const bool flushed = std::fclose(output) == 0;
  if (code != CURLE_OK || !flushed) {
    const std::string cause = code != CURLE_OK ? transfer.describe(code) : errno_text(errno);
    fs::remove(partial);
    fail("cannot download {}: {}", url, cause);
  }
  fs::rename(partial, file);
}

}  // namespace cm
