#include "stages/read/read_ahead.h"

#include <algorithm>

namespace cm {
namespace {

// Both bound memory. Storing is serial, so more threads would only wait.
constexpr size_t max_threads = 4;
constexpr size_t max_ahead = 12;

}  // namespace

ReadAhead::ReadAhead(size_t count, std::function<void(size_t)> job) : job_(std::move(job)), done_(count) {
  const size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  const size_t threads = count < 2 ? 0 : std::min({cores, max_threads, count});
  for (size_t index = 0; index < threads; ++index) threads_.emplace_back([this] { work(); });
}

ReadAhead::~ReadAhead() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (auto& thread : threads_) thread.join();
}

void ReadAhead::run_next(std::unique_lock<std::mutex>& lock) {
  const size_t index = next_++;
  lock.unlock();
  job_(index);
  lock.lock();
  done_[index] = true;
  changed_.notify_all();
}

void ReadAhead::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || next_ == done_.size() || next_ <= wanted_ + max_ahead; });
    if (stopping_ || next_ == done_.size()) return;
    run_next(lock);
  }
}

void ReadAhead::wait_for(size_t index) {
  std::unique_lock lock(mutex_);
  wanted_ = index;
  changed_.notify_all();
  while (threads_.empty() && next_ <= index) run_next(lock);
  changed_.wait(lock, [&] { return static_cast<bool>(done_[index]); });
}

}  // namespace cm
