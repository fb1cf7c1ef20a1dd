// The host's side of the high-level calls that work on rows and shapes.
#pragma once
