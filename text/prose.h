// Cuts text into sentences and clauses, and finds a person's own in a message. All views point into the text.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace cm::text {

// A full stop inside code, a quotation, a number or an abbreviation ends nothing.
std::vector<std::string_view> sentences_of(std::string_view text);

struct Sentence {
  std::string_view text;
  bool pasted = false;   // follows an introduction such as "the reviewer wrote:", or stands in a document or a log
  bool is_item = false;  // of a list
  // The headings and introducing lines that it stands under, the outermost first. They may negate it or limit it.
  std::vector<std::string_view> lead_ins;
};

// Leaves out fenced code, quoted lines, headings and lines that a program wrote.
std::vector<Sentence> typed_sentences(std::string_view message);

// Cuts where a new subject or order begins, but never inside backticks or quotation marks.
std::vector<std::string_view> clauses_of(std::string_view sentence);

// What stands before a sentence's first colon, and what follows it. Nothing if either is empty.
std::optional<std::pair<std::string_view, std::string_view>> split_at_colon(std::string_view sentence);

// A finer cut, for checking each thing that a text says: at every "and", "then" and "but", and inside quotations too.
std::vector<std::string_view> joined_parts_of(std::string_view text);

// Whether the gap between two words has punctuation that ends a clause. Commas may be a list's, so they do not count.
bool has_clause_mark(std::string_view gap);

// From the start of one view to the end of a later view into the same text.
std::string_view spanning(std::string_view first, std::string_view last);

}  // namespace cm::text
