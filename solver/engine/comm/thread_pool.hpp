// A thread per worker. All threads run the same task, and then wait for the next.
#pragma once

#include <boost/thread/thread_only.hpp>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

namespace halocline {

class ThreadPool {
 public:
  using Task = std::function<void(int thread_index)>;

  // A thread whose task throws calls `on_failure`, which must wake the threads that are waiting for it.
  ThreadPool(int thread_count, std::function<void()> on_failure);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // Returns when all threads have finished `task`, and rethrows the first exception.
  void run(const Task& task);

 private:
  void run_worker_loop(int thread_index);

  std::function<void()> on_failure_;
  std::mutex mutex_;
  std::condition_variable started_, finished_;
  const Task* task_ = nullptr;  // null ends the threads
  long generation_ = 0;         // the number of tasks started
  int running_count_ = 0;
  std::exception_ptr failure_;
  std::vector<boost::thread> threads_;
};

}  // namespace halocline
