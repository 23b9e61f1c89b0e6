#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace cm {

// Runs `job(0)`, `job(1)` and so on, on several threads, but only a few ahead of the one that the caller waits for.
class ReadAhead {
 public:
  // `job` must not throw.
  ReadAhead(size_t count, std::function<void(size_t)> job);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  // Finishes the jobs that have started, and starts no more.
  ~ReadAhead();

  // In rising order.
  void wait_for(size_t index);

 private:
  void work();
  void run_next(std::unique_lock<std::mutex>& lock);

  std::function<void(size_t)> job_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> done_;
  size_t next_ = 0;
  size_t wanted_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace cm
