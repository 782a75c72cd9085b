#pragma once

namespace muslin {

/// Borrows a function object.
class Task {
 public:
  template <typename Body>
  Task(const Body& body)
      : body_(&body),
        call_([](const void* own, int index) { (*static_cast<const Body*>(own))(index); }) {}

  void operator()(int index) const { call_(body_, index); }

 private:
  const void* body_;
  void (*call_)(const void* body, int index);
};

}  // namespace muslin
