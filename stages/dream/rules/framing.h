// What a sentence's headings and lead-ins make of it: "Never:", "In tests:", "Add this to the banner:".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cm::rules {

// The later of two frames decides.
enum class Frame {
  none,
  rules,      // announced as rules to keep
  unclear,    // under a lead-in that may change its meaning
  retracted,  // a rule that is being taken back
  foreign,    // content, a quotation, a supposition or something for the moment
};

struct FramedSentence {
  std::string_view typed;  // points into the message
  std::string_view quote;  // the same, from the lead-in that `text` has taken in
  std::string text;        // with the negation or scope of its lead-ins
  Frame frame = Frame::none;
  bool is_item = false;
  bool introduces = false;  // it is itself a lead-in
};

// Every sentence that the person wrote or pasted, in order.
std::vector<FramedSentence> framed_sentences(std::string_view message);

}  // namespace cm::rules
