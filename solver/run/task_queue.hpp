// A background thread that runs tasks in order. push() blocks while the queued tasks hold too much memory.
#pragma once

#include <boost/thread/thread_only.hpp>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

namespace halocline {

class TaskQueue {
 public:
  TaskQueue();
  ~TaskQueue();  // runs what is still queued

  // `task` holds `bytes` of memory; it is admitted once the total stays within `budget`, or the queue is empty.
  // Any thread may call it. After a failure, tasks are dropped.
  void push(std::function<void()> task, std::size_t bytes = 0, std::size_t budget = SIZE_MAX);

  // Both rethrow the exception of the first failed task.
  void check();
  void wait();

 private:
  struct Task {
    std::function<void()> run;
    std::size_t bytes = 0;
  };

  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;  // the front one may be running
  std::size_t queued_bytes_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  boost::thread thread_;
};

}  // namespace halocline
