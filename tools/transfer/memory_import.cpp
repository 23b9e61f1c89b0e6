#include "tools/transfer/memory_import.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "text/publishable.h"

namespace cm::transfer {
namespace {

bool is_live(const index::Memory& memory) {
  return memory.status == index::Status::active || memory.status == index::Status::pending;
}

// The piece that the gate judges by: the most trusted, and of those the newest.
index::Evidence leading_evidence(const ArchivedMemory& record) {
  if (record.evidence.empty())
    return {.source = "import", .origin = index::Origin::agent, .quote = record.memory.value};
  return *std::ranges::min_element(record.evidence, {},
                                   [](const index::Evidence& piece) { return std::pair(piece.origin, -piece.time); });
}

// A person's own line may span several. It is kept only if it is as harmless as a value.
void make_publishable(index::Memory& memory) {
  memory.value = text::publishable_value(memory.value);
  memory.key = text::publishable_key(memory.key);
  if (memory.value.empty()) fail("the memory {} has no text", memory.id);
  const bool says_the_value = one_line(memory.verbatim).ends_with(memory.value);
  if (!says_the_value || text::publishable_value(memory.verbatim) != one_line(memory.verbatim) ||
      text::publishable_value(memory.heading) != memory.heading) {
    memory.heading = memory.verbatim = "";
  }
}

}  // namespace

MemoryImport::MemoryImport(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                           std::map<std::string, std::string>& ids, MemoryCounts& counts)
    : db_(store.db()),
      project_(location.project),
      admission_(store, vocabulary, location),
      ids_(ids),
      counts_(counts) {}

void MemoryImport::merge(std::vector<ArchivedMemory> records) {
  // What a person overruled the gate for meets the same neighbours as it did then.
  std::ranges::stable_sort(records, {}, [](const ArchivedMemory& record) {
    return std::tuple(record.memory.status, record.memory.reviewed, record.memory.stated);
  });
  for (auto& record : records) {
    make_publishable(record.memory);
    const std::string id = is_live(record.memory) ? merge_live(record) : merge_retired(record);
    if (id.empty()) continue;
    ids_[record.memory.id] = id;
    from_archive_.insert(id);
  }
  for (const auto& record : records) {
    auto ours = ids_.contains(record.memory.id) ? index::find_memory(db_, ids_[record.memory.id]) : std::nullopt;
    if (!ours || ours->status != index::Status::superseded || !ours->superseded_by.empty()) continue;
    if (const auto successor = ids_.find(record.memory.superseded_by); successor != ids_.end()) {
      ours->superseded_by = successor->second;
      index::save_memory(db_, *ours);
    }
  }
}

std::optional<index::Memory> MemoryImport::same_wording(const index::Memory& theirs) {
  // The id is the same on every machine, and outlasts an edit of the wording.
  auto ours = index::find_memory(db_, theirs.id);
  if (ours && ours->project == project_.id && fold(ours->value) == fold(theirs.value)) return ours;
  return index::memory_worded(db_, project_.id, theirs.value);
}

std::optional<index::Memory> MemoryImport::same_meaning(const gate::Judgement& judgement) {
  for (const auto& match : judgement.matches) {
    if (match.relation != index::Verdict::duplicate || from_archive_.contains(match.id)) continue;
    if (auto ours = index::find_memory(db_, match.id)) return ours;
  }
  return std::nullopt;
}

std::string MemoryImport::merge_live(const ArchivedMemory& record) {
  const index::Memory& theirs = record.memory;
  const gate::Judgement judgement = admission_.gate().check(theirs.value);
  auto ours = same_wording(theirs);
  if (!ours && judgement.verdict == index::Verdict::duplicate) ours = same_meaning(judgement);
  const bool is_news = !ours ||
                       (ours->status == index::Status::forgotten ? ours->decided : ours->stated) < theirs.stated ||
                       (ours->status == index::Status::pending && !ours->held &&
                        theirs.status == index::Status::active && ours->confidence < theirs.confidence);
  if (!is_news) {
    ++counts_.known;
    return add_receipts(ours->id, record);
  }
  // A person accepted it beside these very memories.
  const bool only_old_neighbours = std::ranges::all_of(judgement.matches, [&](const gate::Match& match) {
    return match.relation == index::Verdict::fresh || from_archive_.contains(match.id);
  });
  const bool was_settled = theirs.reviewed || (theirs.status == index::Status::pending && !judgement.allows());
  if (ours) return admit(record, "");
  if (was_settled && only_old_neighbours) return store_as_it_is(record);
  return admit(record, index::find_memory(db_, theirs.id) ? "" : theirs.id);
}

std::string MemoryImport::admit(const ArchivedMemory& record, const std::string& id) {
  const index::Memory& theirs = record.memory;
  const gate::Admitted admitted = admission_.admit({.category = theirs.category,
                                                    .key = theirs.key,
                                                    .value = theirs.value,
                                                    .scope = theirs.scope,
                                                    .confidence = theirs.confidence,
                                                    .evidence = leading_evidence(record),
                                                    .hold_reason = theirs.held ? theirs.reason : "",
                                                    .paths = theirs.paths},
                                                   id);
  if (admitted.fate == gate::Fate::blocked) {
    ++counts_.blocked;
    return "";
  }
  ++(admitted.fate == gate::Fate::confirmed || admitted.fate == gate::Fate::forgotten ? counts_.known : counts_.added);
  index::Memory ours = admitted.memory;
  if (admitted.fate != gate::Fate::forgotten) {
    ours.stated = std::max(ours.stated, theirs.stated);
    if (admitted.fate != gate::Fate::confirmed) ours.importance = theirs.importance;
    index::save_memory(db_, ours);
  }
  return add_receipts(ours.id, record);
}

std::string MemoryImport::merge_retired(const ArchivedMemory& record) {
  const index::Memory& theirs = record.memory;
  auto ours = same_wording(theirs);
  if (!ours && theirs.status == index::Status::forgotten) ours = same_meaning(admission_.gate().check(theirs.value));
  if (!ours || (from_archive_.contains(ours->id) && fold(ours->value) != fold(theirs.value)))
    return store_as_it_is(record);
  // Whether a memory is stale depends on the files of one machine.
  const bool overrules =
      theirs.status == index::Status::forgotten || (theirs.status == index::Status::superseded && !ours->pinned);
  if (is_live(*ours) && overrules && ours->stated < theirs.decided && ours->project == project_.id &&
      !from_archive_.contains(ours->id)) {
    index::change_status(db_, *ours, theirs.status, theirs.reason);
    admission_.gate().note(*ours);
    ++counts_.retired;
  } else {
    ++counts_.known;
  }
  return add_receipts(ours->id, record);
}

std::string MemoryImport::store_as_it_is(const ArchivedMemory& record) {
  index::Memory memory = record.memory;
  memory.project = project_.id;
  memory.superseded_by.clear();
  while (index::find_memory(db_, memory.id)) memory.id = index::memory_id(db_, project_, memory.id + memory.value);
  index::save_memory(db_, memory);
  admission_.gate().note(memory);
  ++counts_.added;
  return add_receipts(memory.id, record);
}

std::string MemoryImport::add_receipts(const std::string& id, const ArchivedMemory& record) {
  for (const auto& piece : record.evidence) index::add_evidence(db_, id, piece);
  return id;
}

}  // namespace cm::transfer
