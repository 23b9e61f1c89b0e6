// What turns texts into vectors: a model in this process, or a server.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "index/embeddings/model_folder.h"
#include "index/embeddings/tokenizer.h"
#include "index/embeddings/vectors.h"

namespace cm::embeddings {

// Some models want to be told whether a text is looked for or looked among.
enum class Role { query, text };

class Encoder {
 public:
  virtual ~Encoder() = default;

  // Vectors of two identities are never compared.
  virtual std::string identity() const = 0;
  // Whether texts leave this machine.
  virtual bool is_remote() const { return false; }
  // One for each text, of length 1. Throws an Error that says what to do.
  virtual std::vector<Vector> encode(std::span<const std::string> texts, Role role) = 0;
  // None from a server.
  virtual TokenIds tokens(const std::string& /*text*/) { return {}; }
};

// These load and reach nothing until the first text.
std::unique_ptr<Encoder> local_encoder(const Places& places, const Settings& settings, LocalModel model);
std::unique_ptr<Encoder> server_encoder(const Settings& settings);

// The one that the settings choose; null if embeddings are off. Throws for a model that is missing or damaged.
std::unique_ptr<Encoder> chosen_encoder(const Places& places, const Settings& settings);

}  // namespace cm::embeddings
