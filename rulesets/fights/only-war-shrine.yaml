# Veterans with talents storm a shrine, held by mutants whose wounds close.
ruleset: only-war-kit
sides:
  squad:
    Brann: {like: veteran}
    Vey: {like: sharpshooter}
    Guardsman: {like: guardsman}
  cult:
    Brute: {like: brute}
    Mutant: {like: mutant, copies: 3}
