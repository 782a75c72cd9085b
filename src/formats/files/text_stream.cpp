#include "formats/files/text_stream.hpp"
#include <utility>
#include "base/encoding.hpp"

namespace muslin {

TextStream::TextStream(const std::filesystem::path& path)
    : path_(path), file_(open_file(path, "rb")), next_(read_block()) {
  if (!encoding_of(next_)) return;
  file_.reset();
  next_ = read_text(path, limits::file_bytes);
}

std::string TextStream::read_block() {
  constexpr std::size_t block_size = 1 << 18;
  if (!file_) return {};
  std::string block(block_size, '\0');
  block.resize(std::fread(block.data(), 1, block.size(), file_.get()));
  if (std::ferror(file_.get()) != 0) fail_to("read", path_);
  return block;
}

bool TextStream::read_into(std::string& text) {
  if (next_.empty()) return false;
  std::string block = std::exchange(next_, read_block());
  if (block.ends_with('\r') && next_.starts_with('\n')) block.pop_back();
  unify_line_ends(block);
  text += block;
  return true;
}

}  // namespace muslin
