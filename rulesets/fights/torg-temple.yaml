# Three heroes raid a temple. Each round, one whole side goes first.
ruleset: torg-kit+order-by-side
sides:
  heroes:
    Rook: {like: barbarian}
    Sister Amity: {like: priest}
    Quin: {like: agent}
  villains:
    Mastermind: {like: mastermind}
    Enforcer: {like: enforcer, copies: 2}
    Beast: {like: beast}
