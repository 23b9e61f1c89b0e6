#include "base/http.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/places.h"
#include "base/resources.h"

namespace cm {
namespace {

constexpr size_t max_body_bytes = size_t{32} << 20U;
constexpr long connect_timeout_seconds = 15;
constexpr int download_repeats = 4;
constexpr Time longest_download_wait = 5 * one_minute;  // the hub's rate limits have windows of this length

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
  decltype(&curl_version_info) about = find<decltype(about)>("curl_version_info");
  decltype(&curl_getdate) read_date = find<decltype(read_date)>("curl_getdate");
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

// The tarball's libcurl knows only where the system that built it keeps its certificates.
const char* certificates_of_another_system() {
  const curl_version_info_data* about = curl().about(CURLVERSION_NOW);
  if (about->age < CURLVERSION_SEVENTH || about->cainfo == nullptr || is_file(about->cainfo)) return nullptr;
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                           "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (is_file(file)) return file;
  }
  return nullptr;
}

size_t take_header(char* bytes, size_t /*one*/, size_t count, void* response) {
  const std::string_view line(bytes, count);
  auto& headers = static_cast<HttpResponse*>(response)->headers;
  if (line.starts_with("HTTP/")) headers.clear();  // those were a redirect's
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    headers[ascii_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return count;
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
    set(CURLOPT_TCP_KEEPALIVE, 1L);  // routers drop a connection that is silent while a model writes
    set(CURLOPT_USERAGENT, fmt::format("cm/{}", version()).c_str());
    set(CURLOPT_ERRORBUFFER, detail_.data());
    // What is meant for a model on this machine does not pass through a proxy.
    const std::string exempt = environment("no_proxy").value_or(environment("NO_PROXY").value_or(""));
    if (exempt != "*") set(CURLOPT_NOPROXY, ("localhost,127.0.0.1,::1," + exempt).c_str());
    if (const char* certificates = certificates_of_another_system()) set(CURLOPT_CAINFO, certificates);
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
  // Fills in all of the response but its body.
  CURLcode perform(HttpResponse& response) {
    set(CURLOPT_HEADERFUNCTION, take_header);
    set(CURLOPT_HEADERDATA, &response);
    const CURLcode code = curl().perform(handle_.get());
    long status = 0;
    curl().get(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
    response.timed_out = code == CURLE_OPERATION_TIMEDOUT;
    response.unreachable = code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST ||
                           code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_SSL_CONNECT_ERROR ||
                           code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    if (code != CURLE_OK) response.error = detail_[0] != '\0' ? detail_.data() : curl().describe(code);
    return code;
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

int report_progress(void* progress, curl_off_t total, curl_off_t received, curl_off_t /*to_send*/,
                    curl_off_t /*sent*/) {
  (*static_cast<const DownloadProgress*>(progress))(received, total);
  return 0;
}

// Adds to `partial` what it lacks, or empties it if the server cannot resume.
HttpResponse download_the_rest(const Download& download, const Path& partial) {
  Transfer transfer(download.url);
  if (!download.token.empty()) {
    transfer.set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    transfer.set(CURLOPT_XOAUTH2_BEARER, download.token.c_str());
  }
  const auto held = static_cast<curl_off_t>(fs::file_size(partial));
  const DownloadProgress progress = [&](std::int64_t received, std::int64_t total) {
    if (download.progress) download.progress(held + received, total == 0 ? 0 : held + total);
  };
  std::FILE* output = std::fopen(partial.c_str(), "ab");
  if (output == nullptr) fail("cannot write {}: {}", partial.string(), errno_text(errno));
  transfer.set(CURLOPT_WRITEDATA, output);
  transfer.set(CURLOPT_RESUME_FROM_LARGE, held);
  transfer.set(CURLOPT_FOLLOWLOCATION, 1L);
  transfer.set(CURLOPT_MAXREDIRS, 10L);
  transfer.set(CURLOPT_FAILONERROR, 1L);
  transfer.set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  transfer.set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(download.patience / one_second));
  transfer.set(CURLOPT_NOPROGRESS, 0L);
  transfer.set(CURLOPT_XFERINFOFUNCTION, report_progress);
  transfer.set(CURLOPT_XFERINFODATA, &progress);
  HttpResponse response;
  const CURLcode code = transfer.perform(response);
  if (std::fclose(output) != 0 || code == CURLE_WRITE_ERROR) {
    const std::string cause = errno_text(errno);
    fs::remove(partial);
    fail("cannot write {}: {}", download.file.string(), cause);
  }
  if (code == CURLE_RANGE_ERROR) fs::resize_file(partial, 0);
  return response;
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

bool HttpResponse::is_worth_repeating() const {
  const std::string told = header("x-should-retry");
  if (told == "true" || told == "false") return told == "true";
  return status == 408 || status == 409 || status == 429 || status >= 500;
}

Time HttpResponse::retry_after() const {
  const auto bounded = [](double time) { return time > 0 ? static_cast<Time>(std::min(time, double{one_day})) : 0; };
  if (const auto milliseconds = parse_number(header("retry-after-ms"))) return bounded(*milliseconds);
  const std::string after = header("retry-after");
  if (const auto seconds = parse_number(after)) return bounded(*seconds * one_second);
  const Time date = curl().read_date(after.c_str(), nullptr) * one_second;
  return std::clamp<Time>(date - now(), 0, one_day);
}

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
  transfer.perform(response);
  return response;
}

HttpResponse http_download(const Download& download) {
  fs::create_directories(fs::absolute(download.file).parent_path());
  const Path partial = fmt::format("{}.{}.part", download.file.string(), getpid());
  write_file(partial, "");
  std::uintmax_t furthest = 0;
  for (int failures = 0;; ++failures) {
    HttpResponse response = download_the_rest(download, partial);
    if (response.error.empty()) {
      fs::rename(partial, download.file);
      return response;
    }
    if (const auto size = fs::file_size(partial); size > furthest) {
      furthest = size;
      failures = 0;
    }
    const bool is_offline = response.unreachable && furthest == 0;
    const bool may_pass = response.status < 400 ? !is_offline : response.is_worth_repeating();
    const Time wait = std::max(response.retry_after(), one_second / 2 << failures);
    if (!may_pass || failures == download_repeats || wait > longest_download_wait) {
      fs::remove(partial);
      return response;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(wait));
  }
}

}  // namespace cm
