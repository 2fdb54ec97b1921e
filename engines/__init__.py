"""The models: plain records in, scores out."""

import os

# On a GPU, torch would compile a few products with Triton, which needs a C compiler. It reads this when it is imported.
os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")
