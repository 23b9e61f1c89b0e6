#include "index/blocks.h"

namespace cm::index {

void save_block(Database& db, const BlockRecord& record) {
  db.execute(R"(INSERT INTO blocks VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET checkout = ?2, state = ?3 WHERE checkout != ?2 OR state != ?3)",
             record.file, record.checkout, record.state);
}

void remove_block(Database& db, const Path& file) {
  db.execute("DELETE FROM blocks WHERE file = ?", file);
}

std::vector<BlockRecord> blocks_of(Database& db, const Path& checkout) {
  return db.query("SELECT file, checkout, state FROM blocks WHERE checkout = ? ORDER BY file", checkout)
      .all([](Rows& row) { return BlockRecord{row.text(), row.text(), row.json()}; });
}

}  // namespace cm::index
