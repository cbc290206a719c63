use crate::console::Status;
use crate::loading::Loading;
use clap::Args;
use threadcheck_engine::Stop;

/// Rewrite the classes that the agent sends
#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    loading: Loading,
    /// Give them the hooks of the scheduler
    #[arg(long)]
    schedules: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Status, Stop> {
    threadcheck_scratch::outlast_terminal_signals();
    let (input, output) = (Box::new(std::io::stdin()), Box::new(std::io::stdout()));
    threadcheck_engine::serve(arguments.loading.to_engine(), arguments.schedules, input, output)?;
    Ok(Status::Clean)
}
