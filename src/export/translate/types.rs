//! GLSL's types.

/// In the order in which GLSL converts them without being asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Double,
}

/// Each with its name and its vectors' name in GLSL, and its name in WGSL.
pub const SCALARS: [(Scalar, &str, &str, &str); 5] = [
    (Scalar::Bool, "bool", "bvec", "bool"),
    (Scalar::Int, "int", "ivec", "i32"),
    (Scalar::Uint, "uint", "uvec", "u32"),
    (Scalar::Float, "float", "vec", "f32"),
    (Scalar::Double, "double", "dvec", "f64"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// A scalar has one component.
    Vector(Scalar, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(Box<Type>, usize),
    /// The index of its item.
    Struct(usize),
    /// One that only GLSL has, by its name if that is known.
    Other(String),
}

pub const BOOL: Type = Type::Vector(Scalar::Bool, 1);
pub const INT: Type = Type::Vector(Scalar::Int, 1);
pub const FLOAT: Type = Type::Vector(Scalar::Float, 1);
pub const UNKNOWN: Type = Type::Other(String::new());

impl Type {
    pub fn built_in(name: &str) -> Self {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == 'x');
        let sizes: Vec<usize> = name[stem.len()..].split('x').flat_map(str::parse).collect();
        let scalar = SCALARS.iter().find(|(_, one, many, _)| stem == *one || stem == *many);
        match (stem, scalar, &sizes[..]) {
            ("void", ..) => Self::Void,
            ("mat", _, &[columns, ..]) => Self::Matrix(columns, sizes[sizes.len() - 1]),
            (_, Some(&(scalar, ..)), _) => Self::Vector(scalar, sizes.first().copied().unwrap_or(1)),
            _ => Self::Other(name.into()),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(*scalar),
            Self::Matrix(..) => Some(Scalar::Float),
            _ => None,
        }
    }

    /// How many times it can be indexed.
    pub fn length(&self) -> usize {
        match self {
            Self::Vector(_, length) | Self::Matrix(length, _) | Self::Array(_, length) => *length,
            _ => 0,
        }
    }

    pub fn element(&self) -> Self {
        match self {
            Self::Vector(scalar, _) => Self::Vector(*scalar, 1),
            Self::Matrix(_, rows) => Self::Vector(Scalar::Float, *rows),
            Self::Array(element, _) => (**element).clone(),
            _ => UNKNOWN,
        }
    }

    /// Whether GLSL passes it for `wanted` without being asked.
    pub fn converts_to(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Vector(from, n), Self::Vector(to, m)) => {
                n == m && (from == to || (Scalar::Bool < *from && from < to))
            }
            (Self::Other(_), _) => true,
            _ => self == wanted,
        }
    }
}
