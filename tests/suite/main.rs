//! Tests through the library and the command, in one binary so that they link once.

mod animation;
mod bad_input;
mod commands;
mod corpus;
mod errors;
mod formats;
mod gltf;
mod golden;
mod isolation;
mod light;
mod lines;
mod materials;
mod optimize;
mod outline;
mod outputs;
mod patterns;
mod plates;
mod post;
mod print_quality;
mod reports;
mod shadows;
mod statistics;
mod support;
mod surface_space;
mod techniques;
mod user_files;
