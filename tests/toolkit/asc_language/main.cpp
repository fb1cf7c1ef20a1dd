#include "on_device.h"

void LaunchTriple(uint8_t* values);

int main() {
    return RunOnTwos(LaunchTriple);
}
