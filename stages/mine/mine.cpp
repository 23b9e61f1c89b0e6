#include "stages/mine/mine.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/git_log.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/importance.h"
#include "index/privacy.h"
#include "index/sources.h"
#include "index/tfidf.h"
#include "stages/gate/topics.h"
#include "stages/mine/insights.h"
#include "text/article.h"
#include "text/prose.h"
#include "text/redact.h"
#include "text/subjects.h"

namespace cm::mine {
namespace {

constexpr double least_score = 2;
constexpr double same_topic = 0.3;
constexpr double same_topic_in_one_source = 0.12;
constexpr size_t most_evidence = 8;

// A model or an agent that dreamt a source has already said what it found.
void add_thesis(const index::Source& source, const index::Entry& entry, std::span<const index::Turn> turns,
                std::vector<Insight>& insights) {
  if (entry.is_by_rules() || !entry.is_flagship() || turns.empty()) return;
  const index::Evidence evidence{source.id,    index::Origin::agent, source.file,     turns.front().line,
                                 entry.thesis, source.started,       turns.front().id};
  const auto sentences = text::sentences_of(entry.thesis);
  if (sentences.empty()) return;
  const std::string title(without_full_stop(shorten(sentences.front(), 120)));
  insights.push_back({.title = title,
                      .text = entry.thesis + " " + join(entry.concepts, ", "),
                      .weight = 5,
                      .evidence = {evidence},
                      .is_from_conversation = true});
}

// An entry knows what its conversation was about, and whether it mattered.
void weigh_by_entry(const index::Entry& entry, std::vector<Insight>& insights) {
  const bool is_chore = index::factors_of(entry.importance).chore;
  const std::string about = entry.thesis + "\n" + join(entry.concepts, "\n");
  std::erase_if(insights, [&](const Insight& insight) {
    return insight.is_from_conversation && (is_chore || text::shared_terms(insight.title, about) == 0);
  });
  for (auto& insight : insights) {
    if (insight.is_from_conversation && !insight.is_faint) insight.weight += entry.is_flagship() ? 1 : 0;
  }
}

std::vector<Insight> insights_of_project(index::Database& db, index::RowId project) {
  std::vector<Insight> all;
  for (const auto& source : index::list_sources(db, project)) {
    if (source.kind == index::note_kind || !source.parent.empty()) continue;
    const std::vector<index::Turn> turns = index::turns_of(db, source.id);
    std::vector<Insight> insights = insights_in(source, turns);
    if (const auto entry = index::find_entry(db, source.id)) {
      weigh_by_entry(*entry, insights);
      add_thesis(source, *entry, turns, insights);
    }
    std::ranges::move(insights, std::back_inserter(all));
  }
  std::erase_if(all, [](const Insight& insight) { return text::slug_of(insight.title).empty(); });
  std::ranges::stable_sort(all, std::greater(), &Insight::weight);
  return all;
}

// The weightiest insight leads. Another source that says the same adds more than a repeat within one.
Proposal proposal_of(const std::vector<const Insight*>& group) {
  const Insight& lead = *group.front();
  Proposal proposal{.idea = {.title = lead.title, .angle = lead.text}};
  std::set<std::string> sources;
  std::set<index::RowId> turns;
  double support = 0;
  for (const Insight* insight : group) {
    const bool is_other_source = sources.insert(insight->evidence.front().source).second;
    if (insight != &lead && (is_other_source || !insight->is_faint))
      support += insight->weight * (is_other_source ? 1 : 0.5);
    for (const auto& piece : insight->evidence) {
      if (turns.size() < most_evidence && turns.insert(piece.turn).second) proposal.grounds.evidence.push_back(piece);
    }
  }
  proposal.grounds.score = std::round(10 * (lead.weight + std::min(support, 1.5 * std::log2(1 + support)))) / 10;
  return proposal;
}

std::vector<Proposal> ranked_proposals(const index::Vocabulary& vocabulary, const std::vector<Insight>& insights) {
  index::TfIdf texts;
  std::vector<Strings> terms;
  for (const auto& insight : insights) texts.add(terms.emplace_back(vocabulary.terms(insight.text)));
  std::vector<bool> taken(insights.size());
  std::set<std::string> told;
  std::vector<Proposal> proposals;
  for (size_t index = 0; index < insights.size(); ++index) {
    if (taken[index]) continue;
    taken[index] = true;
    std::vector<const Insight*> group{&insights[index]};
    for (const auto& hit : texts.closest(terms[index], 20)) {
      const bool is_same_source =
          insights[hit.document].evidence.front().source == insights[index].evidence.front().source;
      if (taken[hit.document] || hit.similarity < (is_same_source ? same_topic_in_one_source : same_topic)) continue;
      taken[hit.document] = true;
      group.push_back(&insights[hit.document]);
    }
    Proposal proposal = proposal_of(group);
    if (proposal.grounds.score < least_score) continue;
    // A conversation has one story to tell.
    if (!insights[index].is_from_conversation || told.insert(insights[index].evidence.front().source).second)
      proposals.push_back(std::move(proposal));
  }
  std::ranges::stable_sort(proposals, std::greater(), [](const Proposal& proposal) { return proposal.grounds.score; });
  return proposals;
}

}  // namespace

std::vector<Proposal> mine_topics(index::Store& store, const index::Vocabulary& vocabulary,
                                  const index::Location& location, size_t limit) {
  index::Database& db = store.db();
  std::set<std::string> open;
  for (const auto& idea : index::list_ideas(db, location.project.id)) {
    if (idea.status == index::Status::pending) open.insert(idea.id);
  }
  gate::TopicGate gate(store, vocabulary, location);
  std::vector<Proposal> results;
  size_t placed = 0;
  for (auto& proposal : ranked_proposals(vocabulary, insights_of_project(db, location.project.id))) {
    if (placed >= limit) break;
    proposal.idea.id = index::idea_id(location.project, proposal.idea.title);
    if (index::grounds_of(db, proposal.idea.id)) {
      placed += open.count(proposal.idea.id);
      continue;
    }
    index::Transaction transaction(db);
    proposal.judgement = gate.admit(proposal.idea.title, proposal.idea.angle);
    if (proposal.judgement.allows()) {
      index::save_grounds(db, proposal.idea.id, proposal.grounds);
      ++placed;
    }
    transaction.commit();
    if (proposal.judgement.allows() || proposal.judgement.matches.front().kind != gate::MatchKind::pool_dup)
      results.push_back(std::move(proposal));
  }
  return results;
}

std::vector<RecentCommit> recent_commits(index::Store& store, const index::Location& location, Time since,
                                         std::int64_t limit, bool with_files) {
  const auto checkout = Checkout::containing(location.checkout);
  if (!checkout) fail("{} is not in a git repository", location.checkout.string());
  index::Privacy privacy(store);
  const index::PrivacyRules& rules = privacy.rules_in(location.checkout, location.project.id);
  if (rules.folder_is_excluded || !checkout->git({"rev-parse", "--verify", "--quiet", "HEAD"})) return {};

  const auto log = commits_of(*checkout, {limit, since, with_files});
  if (!log) fail("git could not list the commits of {}", location.checkout.string());

  std::vector<RecentCommit> commits;
  for (const auto& commit : *log) {
    if (rules.has_marker(commit.message)) continue;
    commits.push_back({.hash = commit.hash,
                       .time = commit.committed,
                       .subject = one_line(text::redact(commit.subject)),
                       .body = std::string(trim(text::redact(commit.body)))});
    for (const auto& file : commit.files) {
      if (!rules.excludes((checkout->root / file).native())) commits.back().files.push_back(to_valid_utf8(file));
    }
  }
  return commits;
}

}  // namespace cm::mine
