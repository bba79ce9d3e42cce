/** Words that any program may hold. A line made of these alone says nothing of who wrote it. */
const STOCK = {
  keywords: `abstract and as assert async await begin break case catch class const constructor continue crate def default
    defer del derive do done dyn echo elif else elsif end endif enum esac except export exports extends extern false fi
    final finally fn for foreach from fun func function global go goto if ifdef ifndef impl implements import in include
    inline instanceof interface internal is lambda let match mod module mut namespace new nil none not null of or override
    package pass php pragma private protected pub public raise range readonly require rescue return select self static
    strict struct super switch then this throw throws trait true try type typeof undefined unless use using val var void
    when where while with yield define once`,
  types: `any array bool boolean box byte char dict double error exception float int integer list long map number object ok
    option optional promise result some str string unit vec`,
  programs: `main program app application args argv argc arg argparse argument parser parse init name file files path dir
    dirname basename os sys io std fmt println printf print puts write writeln line console log logger logging system out
    stdout stderr stdin cout endl process exit err errors fatal panic env get set run start len length data value key index
    context ctx config options props state req res request response next json debug info warn level basic clone unwrap
    express listen server http handle handler flask setup test tests testing describe it expect unittest pytest fixture
    before after each client react children render cls kwargs dataclass coding utf encoding open read close code`,
  shell: `bash sh zsh bin usr local errexit nounset pipefail eu euo eux euxo ex ifs cd pwd source script root trap shift exec
    dev tmp mkdir rm rf make phony all clean cc`,
  markup: `doctype html head body title meta charset viewport content width device initial scale lang en div span link rel
    stylesheet href src style css js ts id template xml version document margin padding sizing border display flex`,
  settings: `scripts build dist lib description license mit isc author keywords dependencies compiler target node modules npm
    ci install workdir copy cmd expose entrypoint on push pull branches jobs steps uses runs ubuntu latest actions checkout
    services image api kind metadata spec project edition tool pycache pyc venv ds store spdx identifier eslint disable`,
};

/** In lower case. */
export const STOCK_WORDS: ReadonlySet<string> = new Set(Object.values(STOCK).join(" ").split(/\s+/));
