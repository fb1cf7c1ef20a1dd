#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "job/npy.h"

namespace cubegroup::apps {

/// A .npy or raw file of numbers, read once from start to end, so that a pipe serves too. Its content decides which it
/// is. Every failure is a UsageError that names the file.
class InputFile {
public:
    /// Opens the file and reads any header. `option` names it in messages: "--a".
    InputFile(const std::string& option, const std::string& path);

    /// Nothing for a raw file.
    const std::optional<NpyHeader>& Header() const { return header_; }

    /// The bytes of data; nothing for a pipe.
    std::optional<uint64_t> DataBytes() const { return dataBytes_; }

    /// Says what the file must hold, and checks its size if that is known. A raw file's elements are of `rawType`.
    void Expect(int64_t rows, int64_t columns, ElementType rawType);

    /// Reads the expected elements in the file's order, and converts them. A value that `type` cannot hold is an error.
    void ReadInto(std::byte* target, ElementType type);

    /// `problem` reads on from the file's name.
    [[noreturn]] void Fail(const std::string& problem) const;

private:
    size_t Read(void* target, size_t bytes);
    [[noreturn]] void FailSize(const std::string& found) const;
    void Convert(const std::byte* source, std::byte* target, ElementType type, uint64_t first, size_t count) const;

    std::string name_;
    std::unique_ptr<FILE, int (*)(FILE*)> file_;
    std::string peeked_;  ///< The first bytes of a raw file.
    std::optional<NpyHeader> header_;
    std::optional<uint64_t> dataBytes_;
    int64_t rows_ = 0;
    int64_t columns_ = 0;
    ElementType stored_{};
};

}  // namespace cubegroup::apps
