# A package or a method whose name is beyond ASCII is the same one each time it is named.
use v5.36;
use utf8;

package Ƭ { use mro 'c3' }
package Łong::Ñame::beyond::fifteen { use mro 'c3'; sub ƒ {'found'} }
say mro::get_mro($_) for 'Ƭ', 'Łong::Ñame::beyond::fifteen';
say Łong::Ñame::beyond::fifteen->$_ for ('ƒ') x 2;
