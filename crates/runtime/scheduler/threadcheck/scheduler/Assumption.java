package threadcheck.scheduler;

/** What a search has taken for granted. The crate {@code explore} has the words for each. */
enum Assumption {
    COLLECTOR,
    EXPIRIES,
    IDENTITIES,
    INITIALISERS,
    LEFT_OVER,
    LIBRARY_CHANCE,
    LIBRARY_RACES,
    POOLS,
    PRINTING,
    PROCESSORS,
    RACES,
    TIMEOUTS,
    WAKEUPS,
    WATCHDOGS,
    WEAK_ORDER,
}
