#include "text/word_breaks.h"

#include <dlfcn.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <memory>

#include "base/error.h"

// ICU's headers add its version to each name.
#define CM_QUOTED(name) #name
#define CM_ICU_FUNCTION(name) reinterpret_cast<decltype(&(name))>(dlsym(library, CM_QUOTED(name)))

namespace cm::text {
namespace {

struct Icu {
  void* library;
  decltype(&ubrk_open) open = CM_ICU_FUNCTION(ubrk_open);
  decltype(&ubrk_close) close = CM_ICU_FUNCTION(ubrk_close);
  decltype(&ubrk_setUText) set_text = CM_ICU_FUNCTION(ubrk_setUText);
  decltype(&ubrk_next) next = CM_ICU_FUNCTION(ubrk_next);
  decltype(&utext_openUTF8) open_text = CM_ICU_FUNCTION(utext_openUTF8);
  decltype(&utext_close) close_text = CM_ICU_FUNCTION(utext_close);
};

}  // namespace

bool needs_dictionary(char32_t code_point) {
  return (code_point >= 0x0E00 && code_point <= 0x0EFF) || (code_point >= 0x1000 && code_point <= 0x109F) ||
         (code_point >= 0x1780 && code_point <= 0x17FF);
}

std::vector<std::string_view> dictionary_words(std::string_view run) {
  static void* const library = dlopen(CM_ICU_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return {run};
  static const Icu icu{library};
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<UBreakIterator, decltype(icu.close)> breaks(
      icu.open(UBRK_WORD, "", nullptr, 0, &status), icu.close);
  const std::unique_ptr<UText, decltype(icu.close_text)> text(
      icu.open_text(nullptr, std::to_address(run.begin()), std::ssize(run), &status), icu.close_text);
  if (!breaks || !text) fail("ICU cannot break text into words: error {}", static_cast<int>(status));
  icu.set_text(breaks.get(), text.get(), &status);
  std::vector<std::string_view> words;
  for (int start = 0, end = icu.next(breaks.get()); end != UBRK_DONE; start = end, end = icu.next(breaks.get())) {
    words.push_back(run.substr(static_cast<size_t>(start), static_cast<size_t>(end - start)));
  }
  return words;
}

}  // namespace cm::text
