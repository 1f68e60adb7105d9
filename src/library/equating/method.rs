//! The methods of equating, and which of them go with an anchor.

use crate::library::prelude::*;
use crate::stats::equating;

choice! {
    pub enum Method {
        Equipercentile = "equipercentile",
        Mean = "mean",
        Linear = "linear",
        Tucker = "tucker",
        Levine = "levine",
        ChainedLinear = "chained_linear",
        FrequencyEstimation = "frequency_estimation",
        ChainedEquipercentile = "chained_equipercentile",
    }
}

impl Method {
    pub fn has_anchor(self) -> bool {
        !matches!(self, Self::Mean | Self::Linear | Self::Equipercentile)
    }

    pub fn formula(self, is_external: bool) -> equating::Method {
        match self {
            Self::Equipercentile => equating::Method::Equipercentile,
            Self::Mean => equating::Method::Mean,
            Self::Linear => equating::Method::Linear,
            Self::Tucker => equating::Method::Tucker,
            Self::Levine => equating::Method::Levine { is_external },
            Self::ChainedLinear => equating::Method::ChainedLinear,
            Self::FrequencyEstimation => equating::Method::FrequencyEstimation,
            Self::ChainedEquipercentile => equating::Method::ChainedEquipercentile,
        }
    }
}

pub fn chosen(method: Option<Method>, anchors: [bool; 2], is_external: bool) -> Result<Method, Fault> {
    const BOTH: &str =
        "Give the new group's scores on the common items as `anchor=`, and the old group's as `anchor_to=`.";
    let refuse = |message: String, help: &str| Err(Fault::undefined(message).help(help));
    match (method, anchors) {
        (_, [true, false] | [false, true]) => {
            refuse("An anchor needs the scores of both groups.".into(), BOTH)
        }
        (Some(method), [false, _]) if method.has_anchor() => {
            refuse(format!("The method \"{}\" needs an anchor.", method.word()), BOTH)
        }
        (_, [false, _]) if is_external => {
            refuse("`external=true` describes an anchor, but none is given.".into(), BOTH)
        }
        (Some(method), [true, _]) if !method.has_anchor() => refuse(
            format!("The method \"{}\" is for random groups, and would ignore the anchor.", method.word()),
            match method {
                Method::Equipercentile => {
                    "With an anchor, use \"chained_equipercentile\" or \"frequency_estimation\"."
                }
                _ => "With an anchor, use \"chained_linear\", \"tucker\" or \"levine\".",
            },
        ),
        (Some(method), _) => Ok(method),
        (None, [true, _]) => Ok(Method::ChainedEquipercentile),
        (None, _) => Ok(Method::Equipercentile),
    }
}
