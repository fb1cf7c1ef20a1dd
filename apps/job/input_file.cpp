#include "job/input_file.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/names.h"
#include "common/spellings.h"
#include "cubegroup/base/error.h"

namespace cubegroup::apps {
namespace {

constexpr size_t kChunkElements = size_t{1} << 16;

/// Rounds to a floating-point type, and converts exactly to an integer one. False if the value does not survive.
template <class Target>
bool Narrow(double value, Target& result) {
    if constexpr (std::is_integral_v<Target>) {
        const bool fits = value >= static_cast<double>(std::numeric_limits<Target>::min()) &&
                          value <= static_cast<double>(std::numeric_limits<Target>::max()) &&
                          value == std::trunc(value);
        result = fits ? static_cast<Target>(value) : Target{};
        return fits;
    } else {
        result = static_cast<Target>(value);
        return !std::isfinite(value) || std::isfinite(static_cast<double>(result));
    }
}

}  // namespace

InputFile::InputFile(const std::string& option, const std::string& path)
    : name_(fmt::format("{} {}", option, path)), file_(std::fopen(path.c_str(), "rbe"), &std::fclose) {
    struct stat status {};
    if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
        Fail("cannot be opened: " + detail::ErrnoText(errno));
    }
    const auto readText = [this](size_t count) {
        std::string bytes(count, '\0');
        bytes.resize(Read(bytes.data(), count));
        return bytes;
    };
    std::string start = readText(kNpyMagic.size());
    const std::string lowerPath = detail::Lowered(path);
    if (start == kNpyMagic) {
        try {
            header_ = ReadNpyHeader(readText);
        } catch (const UsageError& error) {
            Fail(error.what());
        }
    } else if (start.empty()) {
        Fail("is empty");
    } else if (start.starts_with("PK\3\4") && !lowerPath.ends_with(".bin")) {
        Fail("is a zip archive, such as numpy.savez writes; save the one array with numpy.save");
    } else if (lowerPath.ends_with(".npy")) {
        Fail(kNpyMagic.starts_with(start)
                 ? "is truncated: it ends inside its .npy header"
                 : "does not begin as a .npy file does; if it holds raw elements, name it .bin");
    } else if (lowerPath.ends_with(".csv") || lowerPath.ends_with(".txt") || lowerPath.ends_with(".tsv")) {
        Fail("is named as text; only .npy and raw binary files can be read");
    } else {
        peeked_ = std::move(start);
    }
    if (S_ISREG(status.st_mode)) {
        dataBytes_ = static_cast<uint64_t>(status.st_size - (header_ ? ftello(file_.get()) : 0));
    }
}

void InputFile::Fail(const std::string& problem) const {
    throw UsageError(name_ + " " + problem);
}

size_t InputFile::Read(void* target, size_t bytes) {
    const size_t early = peeked_.copy(static_cast<char*>(target), bytes);
    peeked_.erase(0, early);
    const size_t count = early + std::fread(static_cast<char*>(target) + early, 1, bytes - early, file_.get());
    if (std::ferror(file_.get()) != 0) {
        Fail("cannot be read: " + detail::ErrnoText(errno));
    }
    return count;
}

void InputFile::FailSize(const std::string& found) const {
    const double needed =
        static_cast<double>(rows_) * static_cast<double>(columns_) * static_cast<double>(SizeOf(stored_));
    if (header_) {
        Fail(fmt::format("is truncated: {} x {} of {} needs {:.0f} bytes of data, and it has {}", rows_, columns_,
                         header_->typeName, needed, found));
    }
    Fail(fmt::format("has the wrong size: {} x {} of {} needs {:.0f} bytes, and it has {}; check --shape and --dtype",
                     rows_, columns_, ShortName(stored_), needed, found));
}

void InputFile::Expect(int64_t rows, int64_t columns, ElementType rawType) {
    rows_ = rows;
    columns_ = columns;
    stored_ = header_ ? header_->type : rawType;
    uint64_t needed = 0;
    const bool overflows = __builtin_mul_overflow(static_cast<uint64_t>(rows * columns), SizeOf(stored_), &needed);
    // As in NumPy, bytes may follow a .npy array.
    if (dataBytes_ && (overflows || *dataBytes_ < needed || (!header_ && *dataBytes_ > needed))) {
        FailSize(std::to_string(*dataBytes_));
    }
}

void InputFile::ReadInto(std::byte* target, ElementType type) {
    const auto total = static_cast<uint64_t>(rows_ * columns_);
    const size_t storedBytes = SizeOf(stored_);
    std::vector<std::byte> chunk(stored_ == type ? 0 : kChunkElements * storedBytes);
    for (uint64_t first = 0; first < total; first += kChunkElements) {
        const size_t count = std::min<uint64_t>(kChunkElements, total - first);
        std::byte* here = target + first * SizeOf(type);
        std::byte* raw = stored_ == type ? here : chunk.data();
        if (const size_t got = Read(raw, count * storedBytes); got < count * storedBytes) {
            FailSize(std::to_string(first * storedBytes + got));
        }
        for (size_t index = 0; header_ && header_->bigEndian && index < count; ++index) {
            std::reverse(raw + index * storedBytes, raw + (index + 1) * storedBytes);
        }
        if (stored_ != type) {
            Convert(raw, here, type, first, count);
        }
    }
    if (std::byte extra{}; !header_ && Read(&extra, 1) != 0) {
        FailSize("more");
    }
}

void InputFile::Convert(const std::byte* source, std::byte* target, ElementType type, uint64_t first,
                        size_t count) const {
    std::vector<double> values(count);
    detail::WithElementType(stored_, [&]<class Stored>(Stored /*element*/) {
        const auto* elements = reinterpret_cast<const Stored*>(source);
        std::transform(elements, elements + count, values.begin(),
                       [](Stored element) { return static_cast<double>(element); });
    });
    const size_t converted = detail::WithElementType(type, [&]<class Target>(Target /*element*/) {
        size_t index = 0;
        while (index < count && Narrow(values[index], reinterpret_cast<Target*>(target)[index])) {
            ++index;
        }
        return index;
    });
    if (converted < count) {
        const auto at = static_cast<int64_t>(first + converted);
        const bool byColumn = header_ && header_->fortranOrder;
        Fail(fmt::format("holds {} at [{}, {}], which {} cannot hold", values[converted],
                         byColumn ? at % rows_ : at / columns_, byColumn ? at / rows_ : at % columns_,
                         ShortName(type)));
    }
}

}  // namespace cubegroup::apps
