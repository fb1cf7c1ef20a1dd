// An operator's attributes, as its host functions read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace gert {

/// The value of a list attribute, of any type.
class ContinuousVector {
public:
    virtual ~ContinuousVector() = default;
    virtual size_t GetSize() const = 0;
    size_t GetCapacity() const { return GetSize(); }
    const void* GetData() const { return Elements(); }

protected:
    ContinuousVector() = default;
    ContinuousVector(const ContinuousVector&) = default;
    ContinuousVector& operator=(const ContinuousVector&) = default;

private:
    virtual const void* Elements() const = 0;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
public:
    explicit TypedContinuousVector(std::vector<T> values) : values_(std::move(values)) {}
    size_t GetSize() const override { return values_.size(); }
    const T* GetData() const { return values_.data(); }

private:
    const void* Elements() const override { return values_.data(); }

    std::vector<T> values_;
};

/// The value of a list of lists of integers.
class ContinuousVectorVector {
public:
    explicit ContinuousVectorVector(const std::vector<std::vector<int64_t>>& lists)
        : lists_(lists.begin(), lists.end()) {}
    size_t GetSize() const { return lists_.size(); }
    const ContinuousVector* Get(size_t index) const { return index < lists_.size() ? &lists_[index] : nullptr; }

private:
    std::vector<TypedContinuousVector<int64_t>> lists_;
};

/// An operator's attributes, in the order of their definition. A getter returns null for another type.
class RuntimeAttrs {
public:
    using Value = std::variant<int64_t, float, bool, std::string, TypedContinuousVector<int64_t>,
                               TypedContinuousVector<float>, TypedContinuousVector<uint8_t>, ContinuousVectorVector>;

    explicit RuntimeAttrs(std::vector<Value> values = {}) : values_(std::move(values)) {}

    size_t GetAttrNum() const { return values_.size(); }
    const int64_t* GetInt(size_t index) const { return Get<int64_t>(index); }
    const float* GetFloat(size_t index) const { return Get<float>(index); }
    const bool* GetBool(size_t index) const { return Get<bool>(index); }
    const char* GetStr(size_t index) const {
        return Get<std::string>(index) != nullptr ? Get<std::string>(index)->c_str() : nullptr;
    }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
        return Get<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const {
        return Get<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector* GetListListInt(size_t index) const { return Get<ContinuousVectorVector>(index); }

    /// An integer may be read as a narrower one, and `char` reads a string.
    template <class T>
    const T* GetAttrPointer(size_t index) const {
        if constexpr (std::is_same_v<T, char>) {
            return GetStr(index);
        } else if constexpr (std::is_same_v<T, ContinuousVector>) {
            return AnyList(index);
        } else if constexpr (std::is_enum_v<T> || (std::is_integral_v<T> && !std::is_same_v<T, bool>)) {
            return reinterpret_cast<const T*>(GetInt(index));
        } else {
            return Get<std::remove_const_t<T>>(index);
        }
    }

private:
    template <class T, class... Alternatives>
    static constexpr bool IsAlternative(std::variant<Alternatives...>* /*value*/) {
        return (std::is_same_v<T, Alternatives> || ...);
    }

    template <class T>
    const T* Get(size_t index) const {
        if constexpr (IsAlternative<T>(static_cast<Value*>(nullptr))) {
            return index < values_.size() ? std::get_if<T>(&values_[index]) : nullptr;
        } else {
            return nullptr;
        }
    }

    const ContinuousVector* AnyList(size_t index) const;

    std::vector<Value> values_;
};

}  // namespace gert
