#pragma once

#include <memory>
#include <string_view>

namespace re2 {
class RE2;
}

namespace cm::text {

// The lines of a list under data/model/, as one pattern that ignores case.
class Patterns {
 public:
  enum class Reach {
    anywhere,
    whole_text,  // the text has nothing in it but these, spaces and punctuation
  };

  explicit Patterns(std::string_view resource, Reach reach = Reach::anywhere);
  ~Patterns();

  bool match(std::string_view text) const;

 private:
  std::unique_ptr<re2::RE2> program_;
};

}  // namespace cm::text
