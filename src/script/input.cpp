#include "script/input.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <boost/locale/utf.hpp>
#include <utility>

namespace dbparallel::script {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNotUtf8 =
    "this is not UTF-8 text. Save the file as UTF-8, or convert it with iconv";
constexpr std::size_t kLargeWindow = std::size_t{1} << 20;

}  // namespace

Input::Input(Source source) : source_(std::move(source)), reader_(source_.read()) {}

Input::Input(std::string text) : buffer_(std::move(text)), end_(buffer_.size()) {}

bool Input::extend() {
  buffer_.erase(0, start_);
  end_ -= std::exchange(start_, 0);
  // A caller reads an unfinished token again from its start. Doubling keeps that linear.
  const std::size_t wanted = end_ > kLargeWindow ? 2 * end_ : end_;
  std::size_t end = end_;
  while (end <= wanted) {
    const std::size_t searched = buffer_.size();
    if (!read_block()) {
      end = buffer_.size();
      break;
    }
    const std::size_t last = std::string_view(buffer_).substr(searched).rfind('\n');
    if (last != std::string_view::npos) end = searched + last + 1;
  }
  if (end == end_) return false;

  const std::string_view lines = std::string_view(buffer_).substr(end_, end - end_);
  if (!line_end_) {
    line_end_ = count_lines(lines) == 0 && lines.find('\r') != std::string_view::npos ? LineEnd::Cr
                : count_lines(lines) > 0 && all_lines_end_in_crlf(lines)              ? LineEnd::CrLf
                                                                                      : LineEnd::Lf;
  }
  if (line_end_ != LineEnd::Lf) {
    const std::string plain =
        boost::replace_all_copy(std::string(lines), line_end_ == LineEnd::Cr ? "\r" : "\r\n", "\n");
    buffer_.replace(end_, lines.size(), plain);
    end = end_ + plain.size();
  }
  end_ = end;
  if (offset_ == 0 && window().starts_with(kByteOrderMark)) consume(kByteOrderMark.size());
  return true;
}

bool Input::read_block() {
  if (!reader_) return false;
  const std::string block = reader_();
  if (block.empty()) reader_ = nullptr;
  if (encoding_ == Encoding::Bytes) {
    buffer_ += block;
    return !block.empty();
  }
  undecoded_ += block;
  if (!encoding_) {
    if (undecoded_.size() < 2 && !block.empty()) return true;
    encoding_ = undecoded_.starts_with("\xFF\xFE")   ? Encoding::Utf16LowFirst
                : undecoded_.starts_with("\xFE\xFF") ? Encoding::Utf16HighFirst
                                                     : Encoding::Bytes;
  }
  buffer_ += encoding_ == Encoding::Bytes ? std::exchange(undecoded_, {}) : from_utf16(block.empty());
  return !block.empty();
}

std::string Input::from_utf16(bool at_end) {
  const std::size_t low = encoding_ == Encoding::Utf16LowFirst ? 0 : 1;
  const auto byte = [this](std::size_t at) { return static_cast<unsigned char>(undecoded_[at]); };
  std::u16string units;
  for (std::size_t at = 0; at + 1 < undecoded_.size(); at += 2)
    units += static_cast<char16_t>(byte(at + low) + 256 * byte(at + 1 - low));
  const bool ends_in_half_a_pair = !units.empty() && (units.back() & 0xFC00) == 0xD800;
  if (ends_in_half_a_pair) units.pop_back();
  undecoded_.erase(0, 2 * units.size());
  if (at_end && !undecoded_.empty()) throw place().refusal(kNotUtf8);
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw place().refusal(kNotUtf8);
  }
}

void Input::consume(std::size_t bytes) {
  line_ += count_lines(window().substr(0, bytes));
  start_ += bytes;
  offset_ += bytes;
  // A huge statement should not stay in memory twice while it runs.
  if (start_ > 16 * kLargeWindow && start_ > buffer_.size() / 2) {
    buffer_.erase(0, start_).shrink_to_fit();
    end_ -= std::exchange(start_, 0);
  }
}

std::optional<std::uintmax_t> Input::file_offset() const {
  if (source_.file().empty() || encoding_ != Encoding::Bytes || line_end_ != LineEnd::Lf) return std::nullopt;
  return offset_;
}

bool all_lines_end_in_crlf(std::string_view text) {
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    if (at == 0 || text[at - 1] != '\r') return false;
  }
  return true;
}

std::size_t count_lines(std::string_view text) {
  // The compiler vectorizes a loop of a fixed length, and a dump has millions of short lines.
  constexpr std::size_t kStride = 128;
  std::size_t count = 0;
  for (; text.size() >= kStride; text.remove_prefix(kStride)) {
    std::uint8_t in_stride = 0;
    for (std::size_t at = 0; at < kStride; ++at) in_stride += static_cast<std::uint8_t>(text[at] == '\n');
    count += in_stride;
  }
  return count + static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

Place place_in(std::string_view text, Place start, int position) {
  for (const char c : text) {
    if (Utf8::is_lead(c) && --position <= 0) break;
    if (c == '\n') ++start.line;
  }
  return start;
}

void require_utf8(std::string_view text, const Place& start) {
  for (const char* next = text.data(); next != text.data() + text.size();) {
    const std::size_t offset = next - text.data();
    const auto character = Utf8::decode(next, text.data() + text.size());
    if (character == 0 || !boost::locale::utf::is_valid_codepoint(character))
      throw Place{start.file, start.line + count_lines(text.substr(0, offset))}.refusal(kNotUtf8);
  }
}

}  // namespace dbparallel::script
