// Finds a person's own sentences in a message, and cuts them into clauses. All views point into the message.
#pragma once

#include <string_view>
#include <vector>

namespace cm::text {

struct Sentence {
  std::string_view text;
  bool pasted = false;      // follows an introduction such as "the reviewer wrote:", or stands in a document or a log
  bool announced = false;   // an item of a list that was introduced as rules to keep
  bool introduced = false;  // stands below a line that ends in a colon, and so may well be a quotation
};

// Leaves out fenced code, quoted lines, headings and lines that a program wrote.
std::vector<Sentence> typed_sentences(std::string_view message);

// Cuts where a new subject or order begins, but never inside backticks or quotation marks.
std::vector<std::string_view> clauses_of(std::string_view sentence);

// From the start of one view to the end of a later view into the same text.
std::string_view spanning(std::string_view first, std::string_view last);

}  // namespace cm::text
