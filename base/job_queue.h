// Jobs that run on other threads and whose results are taken in the order in which they were added.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace cm {

class Workers {
 public:
  Workers() = default;
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  // Finishes the tasks that have started, and starts no more.
  ~Workers();

  // `task` must not throw.
  void add(std::function<void()> task);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

// For one thread. Declare it after whatever its jobs refer to.
template <typename Result>
class JobQueue {
 public:
  template <typename Job>
  void add(Job job) {
    auto task = std::make_shared<std::packaged_task<Result()>>(std::move(job));
    results_.push_back(task->get_future());
    workers_.add([task] { (*task)(); });
  }

  // Waits for the oldest job, and throws what it threw.
  Result take() {
    std::future<Result> oldest = std::move(results_.front());
    results_.pop_front();
    return oldest.get();
  }

  size_t size() const { return results_.size(); }
  bool empty() const { return results_.empty(); }

 private:
  std::deque<std::future<Result>> results_;
  Workers workers_;
};

}  // namespace cm
