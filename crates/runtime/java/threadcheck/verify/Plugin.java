package threadcheck.verify;

/** The analyses from which a module picks one. */
public enum Plugin {
    /** For sets that int, boolean and enum fields define. It needs no other tool. */
    FLAG,
    /** For arrays, arithmetic and any other first-order formula. It needs an SMT solver. */
    THEOREM,
    /** For lists and trees. It needs MONA. */
    SHAPE
}
