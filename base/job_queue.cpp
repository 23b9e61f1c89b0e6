#include "base/job_queue.h"

#include <algorithm>

namespace cm {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (auto& thread : threads_) thread.join();
}

void Workers::add(std::function<void()> task) {
  // Storing is serial, so more threads would only wait.
  static const size_t most_threads = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  if (threads_.size() < most_threads) threads_.emplace_back([this] { work(); });
  changed_.notify_one();
}

void Workers::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
    if (stopping_) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace cm
