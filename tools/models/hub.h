// One model on the Hugging Face hub, or on the mirror that HF_ENDPOINT names.
#pragma once

#include <map>
#include <string>

#include "index/embeddings/turn_vectors.h"

namespace cm::models {

class HubModel {
 public:
  // Asks for the list of its files, all of one commit. Downloads go to `folder`.
  HubModel(std::string name, Path folder, embeddings::GoOn progress);

  bool has(const std::string& file) const { return checksums_.contains(file); }
  // Throws unless what arrives has the checksum that the hub lists.
  Path fetch(const std::string& file) const;

 private:
  // Gives the address of the next page, if there is one.
  std::string download(const std::string& url, const Path& target) const;

  std::string name_;
  Path folder_;
  embeddings::GoOn progress_;
  std::string revision_;
  std::map<std::string, std::string> checksums_;  // SHA-256 for a large file, else its git id
};

}  // namespace cm::models
