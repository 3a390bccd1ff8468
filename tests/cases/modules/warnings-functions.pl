$SIG{__WARN__} = sub { print $_[0] =~ s/ at \S+ line/ line/r };
package Noisy {
    use warnings::register 'extra';
    sub check { (warnings::enabled() ? 'on' : 'off') . (warnings::enabled('void') ? ' on' : ' off') }
    sub inner { warnings::warnif('careful') }
    sub act   { inner() }
    sub extra { warnings::warnif('Noisy::extra', 'more') }
}
print Noisy::check(), "\n";
{ use warnings; print Noisy::check(), "\n"; Noisy::act() }
{ use warnings; no warnings 'Noisy'; print Noisy::check(), "\n"; Noisy::act(); Noisy::extra() }
{ use warnings FATAL => 'Noisy'; eval { Noisy::act() }; print 'died: ', $@ =~ /^(\w+)/, "\n" }
