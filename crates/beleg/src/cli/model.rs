//! The flags that choose a model and limit what it may spend.

use clap::{Args, value_parser};

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelArgs {
    /// PROVIDER/NAME (openai, anthropic, gemini, ollama), agent or none
    #[arg(
        long,
        value_name = "MODEL",
        env = "BELEG_MODEL",
        default_value = "none"
    )]
    pub(crate) model: String,

    /// The address of a server that speaks the provider's protocol
    #[arg(
        long,
        value_name = "URL",
        env = "BELEG_MODEL_URL",
        hide_env_values = true
    )]
    pub(crate) model_url: Option<String>,

    /// The longest wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 180)]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    pub(crate) model_timeout: u64,

    /// How many requests to send at once
    #[arg(long, short = 'j', value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    pub(crate) jobs: u16,

    /// Stop before it could use more tokens, read and written
    #[arg(long, value_name = "N")]
    pub(crate) max_tokens: Option<u64>,

    /// Stop before it could cost more; needs a price
    #[arg(long, value_name = "AMOUNT")]
    pub(crate) max_cost: Option<f64>,

    /// What a million tokens cost, like 3,15
    #[arg(long, value_name = "INPUT,OUTPUT", value_parser = crate::models::parse_price)]
    pub(crate) price: Option<model::Price>,
}
