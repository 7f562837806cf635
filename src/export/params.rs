//! A style's parameters, as templates show them and as a uniform block holds them.

use super::templates::numbers;
use crate::param::{Kind, Param};
use crate::settings::Styled;
use crate::shader::constants::{Scalar, construct, glsl_type, params_struct, scalars};
use serde_json::{Value, json};

pub struct Params {
    /// For templates.
    pub facts: Value,
    pub block: Vec<u8>,
}

impl Params {
    pub fn new(styled: &Styled) -> Self {
        let params = styled.style.header.value_params();
        let values: Vec<Vec<Scalar>> = params.iter().map(|it| scalars(it, styled.values.get(&it.name))).collect();
        let (mut words, mut offsets, mut members) = (Vec::new(), vec![0; params.len()], Vec::new());
        for at in packing_order(&values) {
            let Param { name, kind, .. } = &params[at];
            words.resize(words.len().next_multiple_of(values[at].len().next_power_of_two()), 0);
            offsets[at] = 4 * words.len();
            words.extend(values[at].iter().map(|it| it.bits()));
            // A WGSL block cannot hold a bool.
            members.push(
                json!({ "name": name, "type": if *kind == Kind::Bool { "int" } else { glsl_type(&params[at]) } }),
            );
        }
        words.resize(words.len().max(1).next_multiple_of(4), 0_u32);

        let describe = |(at, param): (usize, &Param)| {
            let value = styled.values.get(&param.name);
            json!({
                "name": param.name, "meaning": param.meaning, "unit": param.unit, "kind": param.kind.name(),
                "type": glsl_type(param), "allowed": param.kind.allowed(), "offset": offsets[at],
                "range": param.kind.range().map(|range| numbers([*range.start(), *range.end()])),
                "words": if let Kind::Choice(words) = &param.kind { &words[..] } else { &[] },
                "value": value.to_string(), "numbers": numbers(value.numbers()),
                "literal": construct(param, &values[at].iter().map(|it| it.literal()).collect::<Vec<_>>()),
            })
        };
        let facts = json!({
            "params": params.iter().enumerate().map(describe).collect::<Vec<_>>(),
            "params_struct": params_struct(&params),
            "block": members,
            "block_bytes": 4 * words.len(),
        });
        Self { facts, block: bytemuck::pod_collect_to_vec(&words) }
    }
}

/// Longest first, with a scalar after each three-component vector to fill its row. HLSL pads less than std140 and
/// WGSL do, and in this order none of them has a choice.
fn packing_order(values: &[Vec<Scalar>]) -> Vec<usize> {
    let of_length = |length: usize| (0..values.len()).filter(move |&at| values[at].len() == length);
    let (mut singles, mut order) = (of_length(1), Vec::from_iter(of_length(4)));
    for triple in of_length(3) {
        order.push(triple);
        order.extend(singles.next());
    }
    order.extend(of_length(2).chain(singles));
    order
}
