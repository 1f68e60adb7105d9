//! The mathematics: slices in, plain structs out. It knows nothing of the language, wording or files.
