// Writes .npy files from the format's description, with none of the launcher's code.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace cubegroup::test {

template <class T>
std::string BytesOf(const std::vector<T>& values, bool bigEndian = false) {
    std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    for (auto element = bytes.begin(); bigEndian && element != bytes.end(); element += sizeof(T)) {
        std::reverse(element, element + sizeof(T));
    }
    return bytes;
}

inline std::string Npy(const std::string& type, const std::string& shape, const std::string& data, bool fortran = false,
                       char version = 1) {
    std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (" + shape + "), }";
    const size_t lengthBytes = version == 1 ? 2 : 4;
    header.resize(128 - 8 - lengthBytes - 1, ' ');
    std::string length(lengthBytes, '\0');
    length[0] = static_cast<char>(header.size() + 1);
    return std::string("\x93NUMPY") + version + '\0' + length + header + '\n' + data;
}

}  // namespace cubegroup::test
