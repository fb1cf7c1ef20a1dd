// The low-level cube: LoadData, Mmad and Fixpipe.
#pragma once
