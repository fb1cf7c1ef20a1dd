// The high-level calls that work on rows and shapes.
#pragma once
