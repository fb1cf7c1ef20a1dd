// The yardstick for the time that a build takes.
#include <iostream>
#include <random>
#include <vector>

int main() {
    std::mt19937 engine(1);
    std::vector<float> values(256);
    for (float& value : values) {
        value = std::uniform_real_distribution<float>()(engine);
    }
    std::cout << values.back() << '\n';
}
