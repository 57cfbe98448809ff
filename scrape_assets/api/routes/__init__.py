"""The routes under /api, a module for each subject. A function's name is its operation id."""
