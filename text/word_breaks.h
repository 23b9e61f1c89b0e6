// Where words end in Thai, Lao, Khmer and Burmese, which have no spaces. Only a dictionary knows, so ICU is asked.
#pragma once

#include <string_view>
#include <vector>

namespace cm::text {

bool needs_dictionary(char32_t code_point);

// The views point into `run`. ICU is loaded at the first call, so that other scripts never wait for it. A program that
// cannot load it, as the static hook cannot, gets the run as one word. Thread safe.
std::vector<std::string_view> dictionary_words(std::string_view run);

}  // namespace cm::text
