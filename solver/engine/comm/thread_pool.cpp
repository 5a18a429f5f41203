#include "engine/comm/thread_pool.hpp"

#include <utility>

namespace halocline {

ThreadPool::ThreadPool(int thread_count, std::function<void()> on_failure) : on_failure_(std::move(on_failure)) {
  boost::thread::attributes attributes;
  attributes.set_stack_size(std::size_t{16} << 20);  // drivers run their compilers on the calling thread
  for (int thread_index = 0; thread_index < thread_count; ++thread_index)
    threads_.emplace_back(attributes, [this, thread_index] { run_worker_loop(thread_index); });
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    task_ = nullptr;
    ++generation_;
  }
  started_.notify_all();
  for (boost::thread& thread : threads_) thread.join();
}

void ThreadPool::run(const Task& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  running_count_ = static_cast<int>(threads_.size());
  ++generation_;
  started_.notify_all();
  finished_.wait(lock, [&] { return running_count_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::run_worker_loop(int thread_index) {
  std::unique_lock lock(mutex_);
  for (long completed_count = 0;; ++completed_count) {
    started_.wait(lock, [&] { return generation_ > completed_count; });
    if (task_ == nullptr) return;
    try {
      lock.unlock();
      (*task_)(thread_index);
      lock.lock();
    } catch (...) {
      lock.lock();
      // The threads that `on_failure_` wakes throw Interrupted later, so the first exception is the cause.
      if (!failure_) failure_ = std::current_exception();
      on_failure_();
    }
    if (--running_count_ == 0) finished_.notify_one();
  }
}

}  // namespace halocline
