#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "index/database.h"

namespace cm {

// Canonical concepts and their aliases: the seed list, the user's additions and what the store has learnt.
class Vocabulary {
 public:
  explicit Vocabulary(Database& db);
  ~Vocabulary();

  // The canonical name for any spelling: "postgres" gives "PostgreSQL". An unknown name comes back tidied.
  std::string canonical(std::string_view name) const;
  // As canonical(), and an unknown name becomes a concept, so that its later spellings map to this one.
  std::string learn(std::string_view name);
  // The canonical concepts that a text mentions, the most often mentioned first.
  Strings concepts_in(std::string_view text) const;

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace cm
